from django.contrib import admin
from django.urls import path

from .models import Customer, Line, Movement, Order, Product, Supplier


class Lines(admin.TabularInline):
    model = Line
    extra = 1


admin.site.register(Customer, search_fields=["name"], list_display=["name", "email"])
admin.site.register(Product, search_fields=["name"], list_display=["name", "sku", "price"], list_filter=["in_stock"])
admin.site.register(Order, autocomplete_fields=["customer"], inlines=[Lines], list_display=["id", "customer", "status"])
admin.site.register(Supplier, autocomplete_fields=["contact"], radio_fields={"terms": admin.HORIZONTAL})
admin.site.register(Movement, list_display=["reference", "quantity"], actions=None)

urlpatterns = [path("admin/", admin.site.urls)]
