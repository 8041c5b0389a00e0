"""An order form as Django's tutorial would build it, for `oneorder check` to be run against.

It has the CSRF token and a redirect after the POST, and nothing that is meant to stop a repeat.
Usage: python3 shop.py ADDRESS DATABASE_FILE
"""
import sys

import django
from django import forms
from django.conf import settings
from django.core.management import call_command
from django.db import connection, models
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template import engines
from django.urls import path

address, database = sys.argv[1:]
settings.configure(
    SECRET_KEY="only for this test",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    MIDDLEWARE=["django.middleware.csrf.CsrfViewMiddleware"],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates"}],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
)
django.setup()


class Order(models.Model):
    product = models.CharField(max_length=20, choices=[("mug", "Mug"), ("lamp", "Lamp")])
    address = models.TextField()

    class Meta:
        app_label = "shop"


class OrderForm(forms.ModelForm):
    terms = forms.BooleanField()

    class Meta:
        model = Order
        fields = ["product", "address"]


PAGE = engines["django"].from_string('<form method="post">{% csrf_token %}{{ form.as_p }}<button>Order</button></form>')


def order(request):
    form = OrderForm(request.POST or None)
    if form.is_valid():
        form.save()
        return redirect("/thanks")
    return HttpResponse(PAGE.render({"form": form}, request))


urlpatterns = [path("", order), path("thanks", lambda request: HttpResponse("Thank you."))]

if Order._meta.db_table not in connection.introspection.table_names():
    with connection.schema_editor() as editor:
        editor.create_model(Order)
call_command("runserver", address, "--noreload")
