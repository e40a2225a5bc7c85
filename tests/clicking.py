"""What every browser test does."""


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def go(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
