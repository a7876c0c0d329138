import pytest

from almanac_search.readme.app_file import app_strings
from almanac_search.readme.prose import reduce_readme

README = """
<p align="center"><img src="logo.png" alt="logo"></p>

# Setup Buddy

[![build](https://img.shields.io/b.svg)](https://example.org) ![licence](l.svg)

Helps a **new tenant** set up
the [boiler](https://example.org/boiler), see https://example.org/more

<!-- remember to add a picture -->

Demo video: [watch](https://example.org/v)

## 🚀 Installation & running

Make a virtual environment first.

### On Windows

Use PowerShell.

## What it does

- Reads the dial from a photo
- Says which way to turn it

```python
import boiler
```

| Model | Size |
|---|---|
| Some model | 1B |

Run `pip install boiler` first.

## Screenshots

![](a.png)

## Team

Wilhelmina Quince

# Notes

<script>alert(1)</script>

Check out the configuration reference at https://huggingface.co/docs/hub/spaces-config-reference
"""


def test_only_what_the_project_does_is_left():
    reduced = reduce_readme(README)
    assert reduced.title == "Setup Buddy"
    assert reduced.text.split("\n\n") == [
        "Helps a new tenant set up the boiler, see",
        "What it does",
        "Reads the dial from a photo",
        "Says which way to turn it",
    ]


@pytest.mark.parametrize(
    "stock",
    [
        "An example chatbot using [Gradio](https://gradio.app) and the Inference API.",
        "# Welcome to Streamlit!\n\nEdit `app.py` to make this app your own.",
        "# Getting Started with Create React App\n\nSome words.\n\n## Available Scripts\n\nMore.",
    ],
)
def test_a_template_s_readme_says_nothing(stock):
    reduced = reduce_readme(stock)
    assert (reduced.title, reduced.text) == ("", "")


def test_an_embedded_picture_does_not_crowd_out_the_text():
    assert reduce_readme(f"![](data:image/png;base64,{'A' * 500_000})\n\nKnits.").text == "Knits."


def test_an_app_gives_the_strings_that_it_shows_and_is_never_run(tmp_path):
    source = f'''
import gradio as gr
open({str(tmp_path / "ran")!r}, "w")
PROMPT = "You are a secret system prompt."
INTRO = """
    # Hum Loom
    Hum a tune, and get a **knitting chart**.
"""
with gr.Blocks() as demo:
    gr.Markdown(INTRO)
    gr.HTML(f"<style>p {{{{color: red}}}}</style><p>Made for {{who}}slow evenings</p>")
    gr.Audio(label="Your tune")
    gr.Slider(label="Temperature")
    gr.Button("Submit")
    print("loading", parser.add(description="a flag"))
'''
    assert app_strings(source).splitlines() == [
        "Hum Loom",
        "Hum a tune, and get a knitting chart.",
        "Made for slow evenings",
        "Your tune",
    ]
    assert not (tmp_path / "ran").exists()


def test_a_static_page_gives_its_visible_text():
    page = "<!doctype html><script>let a = 1</script><h1>Hum Loom</h1><p>Hum a <b>tune</b>.</p>"
    assert app_strings(page) == "Hum Loom\nHum a tune."


@pytest.mark.parametrize(
    "source",
    [
        'gr.ChatInterface(f, additional_inputs=[gr.Textbox("Be kind", label="System message")])',
        "def broken(:",
        "x = " + "(" * 100_000,
        "x = " + "1+" * 100_000 + "1",
        "\0",
    ],
    ids=range(5),
)
def test_a_template_or_a_broken_app_shows_nothing(source):
    assert app_strings(source) == ""
