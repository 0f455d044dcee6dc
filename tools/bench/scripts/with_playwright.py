"""Save the HTML of each page of the app at URL with plain Playwright: one context, and TABS pages at once."""

import asyncio
import sys
from pathlib import Path

from playwright.async_api import async_playwright


async def main(start, browser_path, tabs):
    Path("out").mkdir()
    seen, waiting = {start: 0}, asyncio.Queue()
    waiting.put_nowait(start)

    async def work(page):
        while url := await waiting.get():
            await page.goto(url)
            await page.wait_for_selector("main h1")
            await page.wait_for_selector("nav a")
            Path(f"out/{seen[url]}.md").write_text(await page.content(), "utf-8")
            for link in await page.eval_on_selector_all("a", "links => links.map(link => link.href)"):
                if link not in seen:
                    seen[link] = len(seen)
                    waiting.put_nowait(link)
            waiting.task_done()

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=browser_path, args=sys.argv[4:])
        context = await browser.new_context()
        workers = [asyncio.create_task(work(await context.new_page())) for _ in range(int(tabs))]
        await asyncio.wait(
            [asyncio.create_task(waiting.join()), *workers], return_when=asyncio.FIRST_COMPLETED
        )
        await browser.close()


asyncio.run(main(*sys.argv[1:4]))
