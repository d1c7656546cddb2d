// Keeps the Practice page's work for as long as the tab lives, and hands it to a new session.

const KEY = "bpviz.practice";

export default function ({ data, setStateValue }) {
  try {
    const saved = JSON.parse(sessionStorage.getItem(KEY));
    if (saved && saved.session !== data.session && !data.restored) setStateValue("found", saved.notes);
    else sessionStorage.setItem(KEY, JSON.stringify(data));
  } catch {
    // Storage is switched off, so the work lasts as long as the session does.
  }
}
