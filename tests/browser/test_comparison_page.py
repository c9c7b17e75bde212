from scan4mc.analysis.comparison import compare
from scan4mc.analysis.comparison_page import write_comparison_page
from tests.analysis.stand_ins import counting_model
from tests.encodings.samples import labelled_windows


def test_every_column_and_name_is_visible(page, tmp_path):
    name = "_<img src=x>$a$.model"
    models = {name: counting_model(), "blind": counting_model((3, 4, 5, 6))}
    write_comparison_page(compare(labelled_windows(200), models=models, resamples=50), tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator(".metrics td:first-child").all_inner_texts() == [name, "blind"]
    assert name in page.locator("svg text").all_text_contents()
    assert page.locator("img").count() == 0
    assert page.locator(".scroll").evaluate_all(
        "boxes => boxes.every(box => box.scrollWidth <= box.clientWidth)"
    )
