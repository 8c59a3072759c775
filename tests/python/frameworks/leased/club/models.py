from django.contrib.auth.models import AbstractUser
from django.db import models

from sortid.django import IdField

SPEC = "snowflake datacenter=lease worker=lease"


class Leased(models.Model):
    id = IdField(SPEC, lease=True, primary_key=True)

    class Meta:
        abstract = True


class Member(Leased, AbstractUser):
    """Django's checks make instances of the user model."""


class Visit(Leased):
    receipt = IdField(SPEC, lease=True)


MADE_WHILE_LOADING = Visit()
