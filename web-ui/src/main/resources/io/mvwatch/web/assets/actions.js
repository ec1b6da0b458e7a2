// Copying, dialogs, and forms that post to the API.
const PATIENCE_MILLIS = 60000;
let toastTimer;

function toast(text) {
  const element = document.getElementById('toast');
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { element.textContent = ''; }, 4000);
}

async function call(path, body) {
  const options = body && { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
  // A page opened with credentials in its address may not fetch relative to that address.
  const response = await fetch(new URL(path, location.origin + location.pathname), { ...options, signal: AbortSignal.timeout(PATIENCE_MILLIS) })
    .catch(() => { throw new Error('The agent does not answer. Check that it runs, and try again.'); });
  const answer = await response.json()
    .catch(() => { throw new Error(`The agent did not answer; a proxy said HTTP ${response.status}.`); });
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

async function copy(code) {
  try {
    await navigator.clipboard.writeText(code.textContent);
    toast('Copied.');
  } catch {
    // Browsers keep the clipboard from pages that are served without TLS.
    getSelection().selectAllChildren(code);
    toast('Selected. Copy it with your keyboard.');
  }
}

function openDialog(button) {
  const dialog = document.getElementById(button.dataset.open);
  if (dialog.id !== 'audit') {
    dialog.querySelector('form').reset();
    for (const field of dialog.querySelectorAll('output, [type=hidden]')) field.value = button.dataset[field.name] ?? '';
  }
  dialog.querySelector('.problem').textContent = '';
  dialog.showModal();
}

/** Shows an audit's progress. Its result carries its time, and goes when the view's status changes. */
async function follow(started) {
  const banner = document.getElementById('job');
  const status = () => document.querySelector('h1 .badge').textContent;
  const show = ({ state, progress, message, updatedAt }) => {
    banner.hidden = false;
    banner.className = `banner ${state === 'failed' ? 'at-risk' : 'info'}`;
    banner.querySelector('progress').value = progress;
    banner.querySelector('p').textContent = updatedAt ? `${inUtc(updatedAt)}: ${message}` : message;
  };
  const isLatest = () => banner.dataset.job === String(started.id);
  banner.dataset.job = started.id;
  let job = started;
  while (job.state === 'queued' || job.state === 'running') {
    show(job);
    await new Promise((wake) => setTimeout(wake, 500));
    job = await call(`api/v1/audits/${job.id}`)
      .catch((error) => ({ state: 'failed', progress: 0, message: `The audit's result is not known. ${error.message}` }));
    if (!isLatest()) return;
  }
  await refresh();
  show(job);
  const [statusThen, shownAt] = [status(), Date.now()];
  const outdated = new AbortController();
  document.addEventListener('refreshed', () => {
    if (isLatest() && status() === statusThen && Date.now() - shownAt < PATIENCE_MILLIS) return;
    if (isLatest()) banner.hidden = true;
    outdated.abort();
  }, { signal: outdated.signal });
}

function fieldsOf(form) {
  return Object.fromEntries([...form.querySelectorAll('input, select')].map(({ name, type, value }) =>
    [name, type === 'datetime-local' && value ? `${value}:00Z` : value]));
}

document.addEventListener('click', (event) => {
  const button = event.target.closest('button');
  // The second half of a double click may land on another row, which has moved up meanwhile.
  if (event.detail > 1 && button?.matches('[data-post] button, [data-open]')) return event.preventDefault();
  if (button?.matches('[data-copy]')) copy(button.closest('figure').querySelector('code'));
  if (button?.matches('[data-open]')) openDialog(button);
  if (button?.matches('[data-close]')) button.closest('dialog').close();
});

document.addEventListener('submit', async (event) => {
  const form = event.target;
  if (!form.dataset.post) return;
  event.preventDefault();
  const dialog = form.closest('dialog');
  const button = form.querySelector('button:not([type])');
  button.disabled = true;
  try {
    const answer = await call(form.dataset.post, fieldsOf(form));
    dialog?.close();
    if ('job' in form.dataset) {
      follow(answer);
    } else {
      toast(form.dataset.done);
      await refresh();
    }
  } catch (error) {
    if (dialog?.open) form.querySelector('.problem').textContent = error.message;
    else toast(error.message);
  } finally {
    button.disabled = false;
  }
});
