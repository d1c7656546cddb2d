// Rewrites the address in place. Streamlit's own way would add a Back entry for every step.

export default function ({ data }) {
  if (!(window.bpvizAddress?.at > data.at)) window.bpvizAddress = data;
  document.documentElement.lang = window.bpvizAddress.lang;
  history.replaceState(history.state, "", `${location.pathname}?${window.bpvizAddress.query}`);
}
