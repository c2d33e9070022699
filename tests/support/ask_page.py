"""The Ask step."""


class AskPage:
    def __init__(self, page):
        self.page = page
        self.question = page.get_by_role("complementary", name="Question")
        self.answer = page.get_by_role("region", name="Answer")
        self.sentence = self.answer.locator(".ask-sentence")

    @classmethod
    def visit(cls, page):
        """From another step of the project."""
        page.get_by_role("navigation", name="Steps").get_by_role("link", name="Ask").click()
        return cls(page)

    def choose(self, label, option):
        self.question.get_by_role("textbox", name=label, exact=True).click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def pair(self, exposure, outcome=None):
        """Choose them, and wait for the fields that follow from them."""
        for label, name in (("What does", exposure), ("do to", outcome)):
            if name and self.question.get_by_label(label).first.input_value() != name:
                with self.page.expect_response("**/_dash-update-component*"):
                    self.choose(label, name)

    def ask(self, exposure, outcome=None):
        self.pair(exposure, outcome)
        self.press("Ask")

    def press(self, label):
        """Press a button that brings a new answer, and wait for it."""
        old = self.page.wait_for_selector("#ask-answer > *")
        self.page.get_by_role("button", name=label, exact=True).click()
        self.page.wait_for_function("(old) => !old.isConnected", arg=old)

    def place(self, name, word):
        group = self.answer.get_by_role("group", name=f"Did {name} come before?")
        return group.get_by_role("button", name=word)
