"""What a user does on any page."""

import re

from playwright.sync_api import expect

from tests.harness import PLAYER

# Nothing is running or loading, and the page has not changed for a moment.
AT_REST = """() => new Promise((resolve) => {
  const busy = `[data-test-script-state]:not([data-test-script-state=notRunning]), .stSkeleton,
    .stProgress, .stMain [data-stale=true], .stPlotlyChart:not(:has(.main-svg))`;
  let timer;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (document.querySelector(busy)) return wait();
      watcher.disconnect();
      resolve();
    }, 200);
  };
  const watcher = new MutationObserver(wait);
  watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
  wait();
})"""
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def at_step(page, ending):
    expect(page.locator(PLAYER)).to_have_attribute("data-step", re.compile(f"{re.escape(ending)}$"))


def address_has(page, text):
    expect(page).to_have_url(re.compile(re.escape(text)))


def press(page, key, times=1):
    for _ in range(times):
        page.keyboard.press(key)


def slide(page, label, key="ArrowRight"):
    slider = page.get_by_role("slider", name=label)
    slider.press(key)
    return slider


def open_list(box):
    """Playwright may scroll to the box as it clicks, and a scroll shuts the list a frame later."""
    for _ in range(5):
        box.click()
        box.page.evaluate(TWO_FRAMES)
        if box.get_attribute("aria-expanded") == "true":
            return
    raise AssertionError("the list does not stay open")


def select(page, label, option):
    open_list(page.get_by_role("combobox", name=label).first)
    page.get_by_role("option", name=option, exact=True).click()


def type_setting(page, group, label, text):
    box = page.get_by_role("textbox", name=label)
    if not box.is_visible():
        page.get_by_test_id("stSidebar").get_by_text(group, exact=True).click()
    box.fill(text)
    box.press("Enter")


def open_page(page, name):
    page.get_by_role("link", name=name).click()


def at_rest(page):
    """Nothing is running or loading, and the browser has kept all that it was told."""
    page.wait_for_selector("html[data-kept=kept]", state="attached")
    page.evaluate(AT_REST)
    page.wait_for_selector("html[data-kept=kept]", state="attached")


def reload(page):
    at_rest(page)
    page.reload()
    at_rest(page)


def click(page, name, role="button"):
    """On the page itself, or in a menu or dialog of it. The sidebar may have the same words."""
    where = page.locator("[data-testid=stMain], [role=dialog], [data-testid=stPopoverBody]")
    where.get_by_role(role, name=name).first.click()


def upload(page, *files):
    """Each file is (its name, its bytes)."""
    given = [{"name": name, "mimeType": "", "buffer": content} for name, content in files]
    expect(page.locator("[data-stale=true] input[type=file]")).to_have_count(0)  # the last one's
    page.locator("input[type=file]").last.set_input_files(given)


def in_use(page, title):
    expect(page.get_by_role("combobox", name="Data", exact=True)).to_have_value(title)


def use(page, title):
    """Choose from the sidebar's list, which draws only the options that are in view."""
    slider = page.locator("[class*=st-key-slider_units]").first
    earlier = re.search(r"st-key-\S+", slider.get_attribute("class"))[0]
    open_list(page.get_by_role("combobox", name="Data", exact=True))
    option = page.get_by_role("option", name=title, exact=True)
    page.get_by_role("listbox").hover()
    page.mouse.wheel(0, -2000)
    for _ in range(20):
        page.wait_for_timeout(100)
        if option.count():
            break
        page.mouse.wheel(0, 150)
    option.click()
    expect(page.locator(f".{earlier}")).to_have_count(0)  # the box shows the title before that
    in_use(page, title)


def slider_shows(page, label, text):
    # A slider that has moved down the sidebar leaves a stale twin until the page is drawn.
    expect(page.get_by_role("slider", name=label)).to_have_count(1)
    expect(page.get_by_role("slider", name=label)).to_have_attribute("aria-valuetext", text)
