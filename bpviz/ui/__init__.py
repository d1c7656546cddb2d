"""The Streamlit side: state, sidebar, charts and components."""
