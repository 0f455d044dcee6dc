import pytest

from tests.support.converting import markdown_of


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ("<pre><span>make</span><span> </span><b>my_job</b></pre>", "```\nmake my_job\n```"),
        ("<pre>\n  a &lt;b&gt;\n\n\tc</pre>", "```\n  a <b>\n\n\tc\n```"),
        ("<pre>```\na\n```</pre>", "````\n```\na\n```\n````"),
        ("<pre>a<br>b</pre>", "```\na\nb\n```"),
        (
            '<pre><span class="line">a</span><span class="line"></span><span class="line"> b</span></pre>',
            "```\na\n\n b\n```",
        ),
        (
            '<pre><span class="line">a</span>\n<span class="line"></span>\n<span class="line">b</span></pre>',
            "```\na\n\nb\n```",
        ),
        ('<pre><div class="token-line">a<br></div><div><br></div><div>b<br></div></pre>', "```\na\n\nb\n```"),
        (
            '<div class="fragment"><div class="line"><span class="lineno"> 1</span>a</div>\n'
            '<div class="line"> b</div><div class="ttc">tip</div></div>',
            "```\na\n b\n```",
        ),
        ('<code style="white-space: pre">a\n b</code>', "```\na\n b\n```"),
        ('<pre>run <img src="1.png" alt="1"></pre>', "```\nrun (1)\n```"),
        (
            '<ol start="99"><li>a<li><p>b</p><pre>c</pre></ol>',
            "99. a\n\n100. b\n\n     ```\n     c\n     ```",
        ),
    ],
)
def test_code_is_exact(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        (
            '<div class="highlight-python3"><div class="highlight"><pre><span class="linenos">'
            "1</span>a</pre></div></div>",
            "```python\na\n```",
        ),
        (
            '<div class="highlight-c"><table class="highlighttable"><tr><td class="linenos"><pre>'
            '1</pre><td class="code"><div class="highlight"><pre>a</pre></div></table></div>',
            "```c\na\n```",
        ),
        ('<div class="highlight-default"><pre>a</pre></div>', "```\na\n```"),
        (
            '<div class="code-toolbar"><pre class="line-numbers language-css"><code>a</code>'
            '</pre><div class="toolbar">Copy</div></div>',
            "```css\na\n```",
        ),
        ('<pre><button>Copy</button><code class="hljs ruby">a</code></pre>', "```ruby\na\n```"),
        (
            '<div class="language-ts"><span class="lang">ts</span><pre class="shiki"><code>'
            "a</code></pre></div>",
            "```ts\na\n```",
        ),
        (
            '<div class="language-sh highlighter-rouge"><pre><code><table><tr>'
            '<td class="rouge-gutter"><pre>1\n2</pre><td><pre>a\nb\n</pre></table></code></pre></div>',
            "```sh\na\nb\n```",
        ),
        ('<pre class="brush: java; gutter: false">a</pre>', "```java\na\n```"),
        ('<div class="mermaid">a --> b</div>', "```mermaid\na --> b\n```"),
        ('<pre data-lang="C++">a</pre>', "```c++\na\n```"),
        ('<body class="lang-en"><pre lang="en">a</pre>', "```\na\n```"),
    ],
)
def test_a_highlighter_gives_its_language_and_leaves_no_trace(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        (
            '<dl><dt class="sig" id="f"><em>def</em> f(<a href="t.html">x</a>)<a href="f.html">'
            '<span class="viewcode-link">[source]</span></a><a class="headerlink" href="#f">¶</a>'
            '<dd>See <a href="#f">f</a>.</dl>',
            '- <a id="f"></a>`def f(x)` [\\[source\\]](f.html)\n\n  See [f](#f).',
        ),
        ('<div class="member-signature"><span>void</span>\n<span>run</span>()</div>', "```\nvoid run()\n```"),
        (
            '<a href="#L2">go</a><pre>a\n<a name="L2"></a>b</pre>',
            '[go](#L2)\n\n<a id="L2"></a>\n\n```\na\nb\n```',
        ),
    ],
)
def test_signatures_are_code_and_keep_their_anchors(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"
