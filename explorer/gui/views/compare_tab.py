from explorer.gui.views.view import View


class CompareTab(View):
    pass
