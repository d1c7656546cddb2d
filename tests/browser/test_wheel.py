import subprocess
import sys
import zipfile

import psutil

from tests.harness import PLAYER, ROOT, served


def test_the_wheel_serves_the_whole_app_from_another_folder_on_loopback(browser, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    elsewhere.mkdir()
    start = (
        f"import sys; sys.path.insert(0, {str(site)!r}); import bpviz.cli; "
        "assert bpviz.__file__.startswith(sys.path[0]); bpviz.cli.main()"
    )
    with served([sys.executable, "-c", start], cwd=elsewhere) as (address, process):
        listening = [
            c for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"
        ]
        assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]
        page = browser.new_page()
        page.goto(f"{address}/train")  # a deep link to a cold server
        page.get_by_role("button", name="Step through from here").click(timeout=120_000)
        page.wait_for_selector(PLAYER)
        page.close()
