// Owns the data directory and the server process. It loads no native code and so is never busy: when the JVM
// goes, however it goes, standard input ends and both are removed at once.
// Reads the commands "start" and "kill", one a line, and answers each with one line.
const { fork } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');

const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'mvwatch-sandbox-'));
let server = null;
let port = 0;

function start() {
  return new Promise((answer) => {
    let lastWords = '';
    const child = fork(path.join(__dirname, 'server.js'), [directory, port], { stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
    server = child;
    child.stderr.on('data', (text) => { lastWords = (lastWords + text).slice(-600); });
    child.on('message', (listening) => {
      port = listening;
      answer(`ready ${port} ${directory}`);
    });
    child.on('close', () => {
      if (server === child) server = null;
      answer(lastWords.replace(/\s+/g, ' ').trim() || 'it exited without a message');
    });
  });
}

async function kill() {
  if (server) {
    const closed = once(server, 'close');
    server.kill('SIGKILL');
    await closed;
  }
  return 'killed';
}

async function leave() {
  await kill();
  fs.rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  process.exit(0);
}

for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'uncaughtException']) process.on(event, leave);
readline.createInterface({ input: process.stdin })
  .on('line', async (command) => process.stdout.write(`${await { start, kill }[command]()}\n`))
  .on('close', leave);
