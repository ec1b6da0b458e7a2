// Lets ages grow between updates, and greys the page when the agent stops answering.
const LONGEST_SILENCE_MILLIS = 20000;
let lastAnswer;

/** Ages are reckoned by the agent's clock, since the reader's may be wrong. */
function noteAnswer(page) {
  lastAnswer = { agentTime: Date.parse(page.body.dataset.now), localTime: Date.now(), failedSince: false };
  showAges();
}

function noteFailure() {
  lastAnswer.failedSince = true;
  showAges();
}

const inUtc = (time) => `${new Date(time).toISOString().slice(0, 19).replace('T', ' ')} UTC`;

/** In the same words as the agent's own. */
function age(millis) {
  const minutes = Math.floor(Math.abs(millis) / 60000);
  if (minutes === 0) return millis < 0 ? 'within a minute' : 'just now';
  const days = Math.floor(minutes / 1440);
  const length = days > 1 ? `${days} days` : minutes >= 90 ? `${Math.round(minutes / 60)} h` : `${minutes} min`;
  return millis < 0 ? `in ${length}` : `${length} ago`;
}

function showAges() {
  const silence = Date.now() - lastAnswer.localTime;
  const setText = (element, text) => { if (element.textContent !== text) element.textContent = text; };
  for (const time of document.querySelectorAll('time.age[datetime]')) {
    setText(time, age(lastAnswer.agentTime + silence - Date.parse(time.dateTime)));
  }
  const stale = lastAnswer.failedSince || silence > LONGEST_SILENCE_MILLIS;
  document.body.classList.toggle('stale', stale);
  document.getElementById('offline').hidden = !stale;
  setText(document.getElementById('answered'), inUtc(lastAnswer.agentTime));
}

noteAnswer(document);
setInterval(showAges, 1000);
