"""Real JavaScript software for tests and benchmarks. `python -m tools.web_apps` gets it from npm."""

import json
import subprocess
import tarfile
import tempfile
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "build/npm"
# The files that are used of each package.
PACKAGES = {
    "docsify@5.1.0": ["dist/docsify.min.js", "dist/themes/core.min.css"],
    "swagger-ui-dist@5.36.0": ["index.html", "swagger-initializer.js"],
    "redoc@2.5.4": ["bundles/redoc.standalone.js"],
    "vue@3.5.49": ["dist/vue.global.prod.js"],
    "vue-router@5.7.7": ["dist/vue-router.global.prod.js"],
}
DOCSIFY = """<!DOCTYPE html><meta charset="utf-8"><title>Marsh manual</title>
<link rel="stylesheet" href="core.min.css"><div id="app"></div>
<script>window.$docsify = {name: "Marsh manual", loadSidebar: true, subMaxLevel: 2}</script>
<script src="docsify.min.js"></script>"""

_VUE = """<!DOCTYPE html><meta charset="utf-8"><title>Marsh app</title><div id="app"></div>
<script src="/vue.global.prod.js"></script><script src="/vue-router.global.prod.js"></script>
<script src="/app.js"></script>"""
_VUE_APP = """
const load = (name) => fetch(`/data/${name}.json`).then((reply) => reply.json());
const Article = {
  data: () => ({ article: null }),
  async created() { this.article = await load(this.$route.params.name || "home") },
  template: `<main v-if="article"><h1>{{ article.title }}</h1>
    <p v-for="text in article.paragraphs">{{ text }}</p></main>`,
};
const router = VueRouter.createRouter({
  history: VueRouter.%s(), routes: [{ path: "/:name?", component: Article }],
});
Vue.createApp({
  data: () => ({ names: [] }),
  async created() { this.names = await load("menu") },
  template: `<nav><router-link v-for="name in names" :to="'/' + name">{{ name }} </router-link></nav>
    <router-view :key="$route.path"/>`,
}).use(router).mount("#app");
"""


def is_installed() -> bool:
    return all((FOLDER / Path(file).name).exists() for files in PACKAGES.values() for file in files)


def install() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for package, files in PACKAGES.items():
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(
                ["npm", "pack", "--silent", package], cwd=folder, check=True, stdout=subprocess.DEVNULL
            )
            with tarfile.open(next(Path(folder).iterdir())) as archive:
                for file in files:
                    (FOLDER / Path(file).name).write_bytes(archive.extractfile(f"package/{file}").read())


def bundle(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")


def vue_app(articles: dict[str, list[str]], hash_routes: bool = False) -> dict[str, str]:
    """The files of an app with a router, by path. The article "home" is its start page."""
    names = [name for name in articles if name != "home"]
    files = {f"/{name}": bundle(name) for name in ("vue.global.prod.js", "vue-router.global.prod.js")}
    files["/app.js"] = _VUE_APP % ("createWebHashHistory" if hash_routes else "createWebHistory")
    files["/data/menu.json"] = json.dumps(names)
    for name, paragraphs in articles.items():
        files[f"/data/{name}.json"] = json.dumps({"title": name.title(), "paragraphs": paragraphs})
    return files | dict.fromkeys(["/", *(f"/{name}" for name in names if not hash_routes)], _VUE)


if __name__ == "__main__" and not is_installed():
    install()
