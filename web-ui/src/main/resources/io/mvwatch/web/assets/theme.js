// Runs before the page is drawn, so that a chosen theme never flashes. Without a choice the system's holds.
const chosenTheme = localStorage.getItem('mvwatch-theme');
if (chosenTheme) document.documentElement.dataset.theme = chosenTheme;

document.addEventListener('click', (event) => {
  if (!event.target.closest('#theme')) return;
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = dark ? 'light' : 'dark';
  localStorage.setItem('mvwatch-theme', dataset.theme);
  document.dispatchEvent(new Event('themechange'));
});
