// chDB behind the part of ClickHouse's HTTP interface that the JDBC driver uses.
const { randomUUID } = require('node:crypto');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { buffer } = require('node:stream/consumers');

const [directory, port] = process.argv.slice(2);
const { MVWATCH_SANDBOX_CONFIG: config, MVWATCH_SANDBOX_USERS: users, MVWATCH_SANDBOX_PASSWORD: password } = process.env;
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

const { Sessions } = require('./sessions');

// ClickHouse reads config.xml from the working directory, and merges config.d into it.
process.chdir(directory);
fs.copyFileSync(path.join(__dirname, 'config.xml'), 'config.xml');
fs.mkdirSync('config.d', { recursive: true });
// All sandboxes of a machine have one host name, and none has a server UUID.
fs.writeFileSync('config.d/display-name.xml',
  `<clickhouse><display_name>${path.basename(directory)}</display_name></clickhouse>`);
if (config) fs.writeFileSync('config.d/given.xml', config);
if (!fs.existsSync('users.xml')) fs.writeFileSync('users.xml', users);

const open = () => new Sessions(path.join(directory, 'data'));
let opened = Promise.resolve(open());
let version;
let timeZone;
let displayName;
const log = [];

/** ClickHouse reads users.xml only when it opens its data. Queries wait meanwhile. */
function replaceUsers(xml) {
  opened = opened.then(async (sessions) => {
    await sessions.close();
    fs.writeFileSync('users.xml', xml);
    return open();
  });
  return opened;
}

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

function setup(user, database, parameters) {
  const assignments = (wanted) => [...parameters]
    .filter(([name]) => !PROTOCOL_PARAMETERS.has(name) && wanted(name))
    .map(([name, value]) => `${quote('`', name)} = ${quote("'", value)}`);
  const isQueryParameter = (name) => name.startsWith('param_');
  const settings = assignments((name) => !isQueryParameter(name));
  return [
    // USE needs a grant that naming a database over HTTP does not.
    ...(database && database !== 'default' ? [`USE ${quote('`', database)}`] : []),
    // A server, unlike chDB, does not take a bare expression for a query.
    `SET ${['implicit_select = 0', ...assignments(isQueryParameter), `readonly = ${READONLY.get(user)}`]}`,
    ...(settings.length > 0 ? [`SET ${settings}`] : []),
  ];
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
  const database = headers['x-clickhouse-database'] ?? parameters.get('database');
  const result = await (await opened).run(sql, format, setup(user, database, parameters),
    parameters.get('session_id'), parameters.get('close_session') === '1');
  return { result, format: /\bFORMAT\s+(\w+)[\s;]*$/i.exec(sql.slice(-100))?.[1] ?? format };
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
  if (pathname === '/sandbox/users') {
    authenticate(request.headers, parameters);
    await replaceUsers(sql);
    return response.end();
  }
  if (pathname === '/ping' || !sql) return response.end('Ok.\n');
  response.setHeader('X-ClickHouse-Server-Display-Name', displayName);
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
opened.then(async (sessions) => {
  const about = await sessions.run('SELECT version(), serverTimezone(), displayName()', 'TSV', []);
  [version, timeZone, displayName] = Buffer.from(about.bytes()).toString().trim().split('\t');
  server.listen(Number(port), '127.0.0.1', () => process.send(server.address().port));
});
