"""Mirror the site at URL into out/: Scrapy crawls, and trafilatura writes each page's content."""

import sys
from pathlib import Path
from urllib.parse import quote, urlsplit

import trafilatura
from scrapy import Spider
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor

START = sys.argv[1]
OUT = Path("out")


class Site(Spider):
    name = "site"
    on_site = LinkExtractor(allow_domains=urlsplit(START).netloc)

    def parse(self, response):
        text = trafilatura.extract(response.body, output_format="markdown", include_links=True)
        (OUT / f"{quote(urlsplit(response.url).path, safe='')}.md").write_text(text or "", encoding="utf-8")
        return [response.follow(link) for link in self.on_site.extract_links(response)]


# These would download the public suffix list, listen on sockets, or leave loopback.
settings = {f"{part}_ENABLED": False for part in ("COOKIES", "TELNETCONSOLE", "REMOTE_CONTROL", "HTTPPROXY")}
settings |= {"CONCURRENT_REQUESTS_PER_DOMAIN": 8, "DOWNLOAD_DELAY": 0, "LOG_LEVEL": "ERROR"}
OUT.mkdir()
crawler = CrawlerProcess(settings)
crawler.crawl(Site, start_urls=[START], allowed_domains=[urlsplit(START).hostname])
crawler.start()
