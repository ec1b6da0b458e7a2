// chDB behind the part of ClickHouse's HTTP interface that the JDBC driver uses.
const { randomUUID } = require('node:crypto');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { buffer } = require('node:stream/consumers');

const [directory, port] = process.argv.slice(2);
const { MVWATCH_SANDBOX_CONFIG: config, MVWATCH_SANDBOX_PASSWORD: password } = process.env;
const READONLY = new Map([['default', 0], ['auditor', 2], ['strict', 1]]);
const PROTOCOL_PARAMETERS = new Set(['buffer_size', 'close_session', 'compress', 'database', 'decompress',
  'default_format', 'password', 'query', 'query_id', 'quota_key', 'session_id', 'session_timeout', 'user',
  'wait_end_of_query']);
const LOG_CAPACITY = 20000;
// The first pattern that matches an error's name gives the status, as in ClickHouse's exceptionCodeToHTTPStatus.
const STATUSES = [
  [403, /^AUTHENTICATION_FAILED$/],
  [400, /^(BAD_ARGUMENTS|SYNTAX_ERROR|INCORRECT_DATA|TYPE_MISMATCH|(DUPLICATE|ILLEGAL|THERE_IS_NO)_COLUMN|TOO_(DEEP|BIG)_AST)$/],
  [400, /^CANNOT_(COMPILE_REGEXP|PARSE_(TEXT|DATE|DATETIME|NUMBER|UUID|IPV[46]|QUOTED_STRING|INPUT_ASSERTION_FAILED))$/],
  [404, /^UNKNOWN_(TABLE|DATABASE|IDENTIFIER|FUNCTION|AGGREGATE_FUNCTION|TYPE|STORAGE|SETTING|FORMAT)$/],
  [408, /^TIMEOUT_EXCEEDED$/],
  [501, /^NOT_IMPLEMENTED$/],
  [500, /^/],
];

function die(error) {
  if (error) fs.writeSync(2, error.message);
  // An orderly exit would wait for running queries.
  process.kill(process.pid, 'SIGKILL');
}
process.on('disconnect', die).on('uncaughtException', die);

const { Session } = require('chdb');

const connectionArgs = [];
if (config) {
  fs.writeFileSync(path.join(directory, 'config.xml'), config);
  connectionArgs.push(`--config-file=${path.join(directory, 'config.xml')}`);
}
const connect = () => new Session(path.join(directory, 'data'), { connectionArgs });
// ClickHouse shuts down with its last connection, so this one stays open.
const anchor = connect();
const [version, timeZone] = anchor.query('SELECT version(), timezone()', 'TSV').trim().split('\t');
const sessions = new Map();
const log = [];

const quote = (mark, text) => mark + text.replace(/[\\'`]/g, '\\$&') + mark;
const refusal = (code, name, message) => new Error(`Code: ${code}. DB::Exception: ${message}. (${name})`);

function authenticate(headers, parameters) {
  let user = headers['x-clickhouse-user'] ?? parameters.get('user');
  let given = headers['x-clickhouse-key'] ?? parameters.get('password') ?? '';
  if (headers.authorization) {
    const [name, ...rest] = Buffer.from(headers.authorization.replace(/^Basic /, ''), 'base64').toString().split(':');
    [user, given] = [name, rest.join(':')];
  }
  user ||= 'default';
  if (READONLY.has(user) && given === password) return user;
  throw refusal(516, 'AUTHENTICATION_FAILED',
    `${user}: Authentication failed: password is incorrect, or there is no user with such name`);
}

function prepare(session, user, database, parameters) {
  const assignments = (wanted) => [...parameters]
    .filter(([name]) => !PROTOCOL_PARAMETERS.has(name) && wanted(name))
    .map(([name, value]) => `${quote('`', name)} = ${quote("'", value)}`);
  const isQueryParameter = (name) => name.startsWith('param_');
  if (database) session.query(`USE ${quote('`', database)}`);
  // A server, unlike chDB, does not take a bare expression for a query.
  session.query(`SET ${['implicit_select = 0', ...assignments(isQueryParameter), `readonly = ${READONLY.get(user)}`]}`);
  const settings = assignments((name) => !isQueryParameter(name));
  if (settings.length > 0) session.query(`SET ${settings}`);
}

async function run(headers, parameters, sql) {
  const user = authenticate(headers, parameters);
  if (parameters.get('compress') === '1' || parameters.get('decompress') === '1') {
    throw refusal(48, 'NOT_IMPLEMENTED', 'The sandbox does not compress: add compress=0 to the URL');
  }
  const entry = new URLSearchParams(parameters);
  entry.delete('password');
  entry.set('user', user);
  entry.set('query', sql);
  if (log.push(`${entry}\n`) > LOG_CAPACITY) log.shift();

  const format = headers['x-clickhouse-format'] ?? parameters.get('default_format') ?? 'TabSeparated';
  const sessionId = parameters.get('session_id');
  const resumed = sessions.get(sessionId);
  const session = resumed ?? connect();
  sessions.delete(sessionId);
  try {
    if (!resumed) prepare(session, user, headers['x-clickhouse-database'] ?? parameters.get('database'), parameters);
    const result = await session.queryAsync(sql, { format });
    // A failed query leaves its partial output in the connection, so only one that succeeded is kept.
    if (sessionId && parameters.get('close_session') !== '1') sessions.set(sessionId, session);
    return { result, format: /\bFORMAT\s+(\w+)[\s;]*$/i.exec(sql.slice(-100))?.[1] ?? format };
  } finally {
    if (!sessions.has(sessionId)) session.close();
  }
}

function sendError(response, error) {
  const message = error.message.replace(/^.*?(?=Code: \d+)/, '');
  const name = /\((\w+)\)\s*$/.exec(message)?.[1] ?? '';
  response.statusCode = STATUSES.find(([, names]) => names.test(name))[0];
  response.setHeader('X-ClickHouse-Exception-Code', /Code: (\d+)/.exec(message)?.[1] ?? '1001');
  response.end(`${message} (version ${version})\n`);
}

async function serve(request, response) {
  const { pathname, searchParams: parameters } = new URL(request.url, 'http://127.0.0.1');
  const sql = [parameters.get('query'), (await buffer(request)).toString()].filter(Boolean).join('\n');
  if (pathname === '/sandbox/queries') return response.end(log.join(''));
  if (pathname === '/ping' || !sql) return response.end('Ok.\n');
  response.setHeader('X-ClickHouse-Timezone', timeZone);
  response.setHeader('X-ClickHouse-Query-Id',
    request.headers['x-clickhouse-query-id'] ?? parameters.get('query_id') ?? randomUUID());
  const { result, format } = await run(request.headers, parameters, sql);
  response.setHeader('X-ClickHouse-Format', format);
  response.setHeader('X-ClickHouse-Summary',
    JSON.stringify({ read_rows: `${result.rowsRead}`, read_bytes: `${result.bytesRead}` }));
  return response.end(result.bytes());
}

const server = http.createServer({ maxHeaderSize: 1 << 20 },
  (request, response) => serve(request, response).catch((error) => sendError(response, error)));
server.keepAliveTimeout = 0;
server.listen(Number(port), '127.0.0.1', () => process.send(server.address().port));
