"""All that relies on Streamlit's page structure or on its insides. Check it with each upgrade."""
