from django.contrib import admin
from django.urls import path
from drf_spectacular.views import SpectacularAPIView
from rest_framework import routers, serializers, viewsets

from sortid.rest_framework import IdField, ModelSerializer

from .models import Customer, Order


class CustomerSerializer(ModelSerializer[Customer]):
    class Meta:
        model = Customer
        fields = ("id", "name")


class OrderSerializer(ModelSerializer[Order]):
    # Under its own name, "customer", the relation would need no declaration.
    customer_id = serializers.PrimaryKeyRelatedField(
        source="customer",
        queryset=Customer.objects.all(),
        pk_field=IdField("typeid prefix=customer"),
    )

    class Meta:
        model = Order
        fields = ("id", "customer_id", "total")


class Customers(viewsets.ModelViewSet[Customer]):
    queryset = Customer.objects.order_by("id")
    serializer_class = CustomerSerializer


class Orders(viewsets.ModelViewSet[Order]):
    queryset = Order.objects.order_by("id")
    serializer_class = OrderSerializer
    filterset_fields = ("id", "customer_id")


router = routers.SimpleRouter(trailing_slash=False)
router.register("customers", Customers)
router.register("orders", Orders)

urlpatterns = [
    path("admin/", admin.site.urls),
    path("schema", SpectacularAPIView.as_view()),
    *router.urls,
]
