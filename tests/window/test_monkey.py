from tests.window.monkey import TOURS, play


def test_random_input_on_every_screen_raises_nothing(tmp_path):
    seen = play(100 * len(TOURS), 0, tmp_path, stay=100)
    screens = {"ScenarioScreen", "SkirmishScreen", "QuizScreen", "LabScreen", "ReplayScreen"}
    assert screens <= seen.keys()
    assert {"LessonScreen", "ShareDialog", "QuickScreen", "KitShop", "RosterPicker"} <= seen.keys()
    assert "ResultDialog" in seen
