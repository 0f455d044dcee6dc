"""Save the HTML of each page of the app at URL, with Crawlee's Playwright crawler and TABS pages at once."""

import asyncio
import itertools
import sys
from pathlib import Path

from crawlee import ConcurrencySettings
from crawlee.crawlers import PlaywrightCrawler


async def main(start, browser_path, tabs):
    Path("out").mkdir()
    numbers, tabs = itertools.count(), int(tabs)
    crawler = PlaywrightCrawler(
        browser_launch_options={
            "executable_path": browser_path,
            "chromium_sandbox": False,
            "args": sys.argv[4:],
        },
        concurrency_settings=ConcurrencySettings(
            min_concurrency=tabs, desired_concurrency=tabs, max_concurrency=tabs
        ),
    )

    @crawler.router.default_handler
    async def save(context):
        await context.page.wait_for_selector("main h1")
        await context.page.wait_for_selector("nav a")
        Path(f"out/{next(numbers)}.md").write_text(await context.page.content(), "utf-8")
        await context.enqueue_links()

    await crawler.run([start])


asyncio.run(main(*sys.argv[1:4]))
