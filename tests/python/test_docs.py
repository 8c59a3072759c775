from support import run_page


def test_the_examples_of_the_python_page(tmp_path):
    run_page("python.md", cwd=tmp_path)
