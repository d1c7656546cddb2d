"""Streamlit speaks English only. These styles put Indonesian in place of its words."""

from bpviz.locales import say

# a key in the section `app.streamlit`: where Streamlit writes it
PLACES = {
    "skip": "[data-testid=stSkipToContent]",
    "more": "[data-testid=stTopNavSection] p",
    "system": "[data-testid=stMainMenuItem-theme-System]",
    "light": "[data-testid=stMainMenuItem-theme-Light]",
    "dark": "[data-testid=stMainMenuItem-theme-Dark]",
    "print": "[data-testid=stMainMenuItem-print] [data-testid=stMainMenuItemLabel]",
    "record": "[data-testid=stMainMenuItem-recordScreencast] [data-testid=stMainMenuItemLabel]",
    "upload": "[data-testid=stFileUploaderDropzone] > span > button p",
    "enter": ":is(.stTextInput, .stNumberInput) [data-testid=InputInstructions] > span",
    "control_enter": ".stTextArea [data-testid=InputInstructions] > span",
    "out_of_range": ":is([data-testid=stTooltipErrorContent] p, .stNumberInput [role=alert])",
    "all": "[role=option][data-key=__select_all__] > div",
    "none": "[role=listbox][data-empty] [role=option] > span",
}


def styles() -> str:
    places = f":is({', '.join(PLACES.values())}):lang(id)"
    rules = [
        f"{places} {{ font-size: 0; }}",
        f"{places}::after {{ font-size: var(--word-size, 0.875rem); }}",
        "[data-testid=InputInstructions] { --word-size: 0.75rem; }",
        "[data-testid=stFileUploaderDropzoneInstructions]:lang(id) { display: none; }",
    ]
    for key, place in PLACES.items():
        word = say(f"app.streamlit.{key}", "id")
        rules.append(f'{place}:lang(id)::after {{ content: "{word}"; }}')
    return "\n".join(rules)
