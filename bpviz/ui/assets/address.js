// Rewrites the address in place. Streamlit's own way would add a Back entry for every step.

export default function ({ data, parentElement }) {
  const last = window.bpvizAddress;
  if (last && last.session !== data.session) {
    // The server restarted, or forgot a tab that slept. Streamlit gave the new session the address
    // that the tab first opened, so load the latest one instead.
    return location.replace(`${location.pathname}?${last.query}`);
  }
  const { query, lang } = (window.bpvizAddress = last?.at > data.at ? last : data);
  history.replaceState(history.state, "", `${location.pathname}?${query}`);
  document.documentElement.lang = lang;
  document.body.style.colorScheme = getComputedStyle(parentElement).colorScheme; // for dialogs
}
