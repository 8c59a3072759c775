from django.http import JsonResponse
from django.urls import path

from .models import Visit


async def visit(request):
    return JsonResponse([Visit().id, (await Visit.objects.acreate()).id], safe=False)


urlpatterns = [path("visit", visit)]
