from django.db import models

from sortid.django import IdField


class Customer(models.Model):
    id = IdField("typeid prefix=customer", column_form="uuid", primary_key=True)
    name = models.TextField()

    class Meta:
        db_table = "customers"
        managed = False  # schema.sql makes the tables, which other applications share


class Order(models.Model):
    id = IdField("snowflake datacenter=lease worker=lease", lease=True, primary_key=True)
    customer = models.ForeignKey(Customer, models.PROTECT)
    total = models.IntegerField()

    class Meta:
        db_table = "orders"
        managed = False
