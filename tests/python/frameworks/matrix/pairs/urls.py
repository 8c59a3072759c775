from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path, register_converter
from rest_framework import routers, viewsets

from pairs.models import MODELS, Account, Reference
from sortid.django import converter
from sortid.rest_framework import ModelSerializer


def serializer_for(model, base=ModelSerializer, **options):
    meta = type("Meta", (), {"model": model, "fields": "__all__", **options})
    return type(f"{model.__name__}Serializer", (base,), {"Meta": meta})


router = routers.SimpleRouter()
for model in [Reference, *MODELS.values()]:
    inline = type("Inline", (admin.TabularInline,), {"model": model, "fields": ["other"]})
    inline.extra = 0
    admin.site.register(
        model,
        list_display=["id", "other"],
        search_fields=["id", "name"],
        inlines=[inline],
    )
    view = {
        "queryset": model.objects.order_by("pk"),
        "serializer_class": serializer_for(model),
        "filterset_fields": {"id": ["exact", "in", "gt"], "parent": ["exact"], "other": ["isnull"]},
    }
    router.register(model._meta.model_name, type("View", (viewsets.ModelViewSet,), view))


def account(request, pk):
    return HttpResponse(repr(get_object_or_404(Account, pk=pk).pk))


register_converter(converter("tsid form=int"), "account")
urlpatterns = [
    path("admin/", admin.site.urls),
    path("accounts/<account:pk>", account, name="account"),
    *router.urls,
]
