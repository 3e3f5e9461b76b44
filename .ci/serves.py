"""Start the `dicewright` command given, and fetch its page, a script and its games."""

import json
import subprocess
import sys
import urllib.request

with subprocess.Popen(
    [sys.argv[1], "serve", "--port", "0"], stdout=subprocess.PIPE, text=True
) as server:
    try:
        address = server.stdout.readline().split()[-1].rstrip("/")
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        page = fetch(address, timeout=60).read().decode()
        script = page.partition("<script")[2].partition('src="')[2].partition('"')[0]
        assert b"import" in fetch(address + script, timeout=60).read()
        assert json.load(fetch(f"{address}/api/games", timeout=60))["games"]
    finally:
        server.terminate()
