"""Records the README's picture from the running app: `python -m docs.record`."""

import io
from pathlib import Path

from PIL import Image

from tests.harness import chromium, served

with served() as (address, _), chromium() as browser:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(f"{address}/?epoch=12&pattern=17&step=z_in.1.-.1")
    page.wait_for_selector(".main-svg", timeout=60_000)
    page.wait_for_timeout(2000)
    frames = []
    for _ in range(22):
        frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB").quantize(96))
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(400)

target = Path(__file__).with_name("stepping.gif")
frames[0].save(target, save_all=True, append_images=frames[1:], duration=1500, loop=0)
