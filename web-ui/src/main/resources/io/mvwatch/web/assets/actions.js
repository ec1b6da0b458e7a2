// Copying, dialogs, and forms that post to the API.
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
  const response = await fetch(new URL(path, location.origin + location.pathname), options);
  const answer = await response.json();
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
  for (const field of dialog.querySelectorAll('[name]')) {
    if (field.name in button.dataset) field.value = button.dataset[field.name];
  }
  dialog.querySelector('.problem').textContent = '';
  dialog.showModal();
}

async function follow(started) {
  const banner = document.getElementById('job');
  banner.hidden = false;
  banner.dataset.job = started.id;
  for (let job = started; banner.dataset.job === String(job.id); job = await call(`api/v1/audits/${job.id}`)) {
    banner.className = `banner ${job.state === 'failed' ? 'at-risk' : 'info'}`;
    banner.querySelector('progress').value = job.progress;
    banner.querySelector('p').textContent = job.message;
    if (job.state === 'done' || job.state === 'failed') return;
    await new Promise((wake) => setTimeout(wake, 500));
  }
}

function fieldsOf(form) {
  return Object.fromEntries([...form.querySelectorAll('input, select')].map(({ name, type, value }) =>
    [name, type === 'datetime-local' && value ? `${value}:00Z` : value]));
}

document.addEventListener('click', ({ target }) => {
  const button = target.closest('button');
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
    const answer = await call(form.dataset.post, fieldsOf(form)).finally(() => { button.disabled = false; });
    dialog?.close();
    if ('job' in form.dataset) await follow(answer);
    else toast(form.dataset.done);
    await refresh();
  } catch (error) {
    if (dialog?.open) form.querySelector('.problem').textContent = error.message;
    else toast(error.message);
  }
});
