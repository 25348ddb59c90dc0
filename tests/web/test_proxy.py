"""A team that labels through nginx, configured as docs/page.md says."""

import re
import socket
import subprocess
from pathlib import Path

import httpx
import pytest

TOKEN = "a-token-for-this-test"
MANUAL = Path(__file__).parents[2] / "docs/page.md"
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
  uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  server {{
    listen 127.0.0.1:{port};
    location / {{ proxy_pass {upstream}; }}
    {from_the_manual}
  }}
}}
"""


@pytest.fixture(scope="module")
def proxy(program, site, wait_until, tmp_path_factory):
    """The proxy's address. Its root has nginx's defaults, and /calls/ the manual's settings."""
    folder = tmp_path_factory.mktemp("nginx")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    location = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[1]
    location = location.replace("8765", str(site.port))
    (folder / "nginx.conf").write_text(
        CONFIGURATION.format(port=port, upstream=site.url, from_the_manual=location)
    )
    command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            wait_until((folder / "nginx.pid").exists)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def test_a_team_labels_at_the_root_and_under_a_path(proxy, visit, site, project):
    site.serve(project, TOKEN)
    paths = {"ana": "/calls/", "ben": "/calls", "cem": "/"}
    tabs = {name: visit(f"{proxy}{path}#token={TOKEN}") for name, path in paths.items()}
    for name, tab in tabs.items():
        tab.sign_in(name)
    answered = {}
    for _ in range(2):
        for name, tab in tabs.items():
            answered[tab.row] = name
            tab.press("1", "Saved")
    assert len(answered) == 6
    assert {row: project.item(row).annotator for row in answered} == answered

    tabs["ana"].press("Control+z", "Undone")
    assert [project.search(by=name).total for name in tabs] == [1, 2, 2]
    with tabs["ben"].expect_download():
        tabs["ben"].keyboard.press("Control+e")
        tabs["ben"].keyboard.press("4")


def test_the_proxy_opens_nothing_without_the_token(proxy, site, project):
    with httpx.Client(base_url=proxy, trust_env=False) as client:
        site.serve(project, TOKEN)
        assert client.get("/calls/api/search").status_code == 401
        site.serve(project)
        refused = client.get("/calls/api/search", headers={"Host": "team.example"})
        assert refused.status_code == 403 and "needs a token" in refused.text
