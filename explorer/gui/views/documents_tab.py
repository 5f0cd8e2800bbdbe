from explorer.gui.views.view import View


class DocumentsTab(View):
    pass
