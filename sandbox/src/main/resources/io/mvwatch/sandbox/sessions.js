// chDB sessions, set up for a user, a database and settings. Those that only read are used again.
const { Session } = require('chdb');

const MOST_IDLE = 32;
// Nothing that these statements do stays in a session.
const STATELESS = /^[\s(]*(SELECT|WITH|DESCRIBE|SHOW|EXPLAIN)\b/i;

class Sessions {
  #directory;
  // ClickHouse shuts down with its last session, so this one stays open.
  #anchor;
  #idle = [];
  #named = new Map();
  #running = new Set();

  constructor(directory) {
    this.#directory = directory;
    this.#anchor = new Session(directory);
  }

  /** Runs one statement in a session on which the `setup` statements have run. With `name`, the session is kept for the next. */
  run(sql, format, setup, name, last) {
    const running = this.#run(sql, format, setup, name, last);
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }

  /** Shuts ClickHouse down, after the running queries. */
  async close() {
    while (this.#running.size > 0) await Promise.allSettled(this.#running);
    [...this.#idle.map(({ session }) => session), ...this.#named.values(), this.#anchor].forEach((session) => session.close());
    // chdb puts off closing a session that was closed beside a running query.
    await new Promise(setImmediate);
  }

  async #run(sql, format, setup, name, last) {
    const key = setup.join(';');
    const resumed = this.#named.get(name);
    this.#named.delete(name);
    const session = resumed ?? this.#takeIdle(key) ?? this.#open(setup);
    let result;
    try {
      result = await session.queryAsync(sql, { format });
    } catch (error) {
      // A failed query leaves its partial output in the session.
      session.close();
      throw error;
    }
    if (name && !last) {
      this.#named.set(name, session);
    } else if (resumed || !STATELESS.test(sql)) {
      session.close();
    } else if (this.#idle.push({ key, session }) > MOST_IDLE) {
      this.#idle.shift().session.close();
    }
    return result;
  }

  #takeIdle(key) {
    const index = this.#idle.findLastIndex((idle) => idle.key === key);
    return index < 0 ? null : this.#idle.splice(index, 1)[0].session;
  }

  #open(setup) {
    const session = new Session(this.#directory);
    try {
      setup.forEach((statement) => session.query(statement));
      return session;
    } catch (error) {
      session.close();
      throw error;
    }
  }
}

module.exports = { Sessions };
