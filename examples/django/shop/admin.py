from django.contrib import admin

from .models import Customer, Order

# A uuid column does not hold a TypeID's text, so "=" searches it for a whole id.
admin.site.register(Customer, list_display=["id", "name"], search_fields=["=id", "name"])
admin.site.register(
    Order,
    list_display=["id", "customer", "total"],
    search_fields=["id", "=customer__id"],
    autocomplete_fields=["customer"],
)
