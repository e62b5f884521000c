from django.db import models


class Customer(models.Model):
    name = models.CharField(max_length=60)
    email = models.EmailField(unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Product(models.Model):
    sku = models.CharField("SKU", max_length=12, unique=True)
    name = models.CharField(max_length=60)
    price = models.DecimalField(max_digits=8, decimal_places=2)
    in_stock = models.BooleanField(default=True)
    datasheet = models.FileField(blank=True)

    def __str__(self) -> str:
        return self.name


class Order(models.Model):
    customer = models.ForeignKey(Customer, models.CASCADE)
    due = models.DateField()
    status = models.CharField(max_length=10, choices=[("open", "Open"), ("paid", "Paid")], default="open")


class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
    product = models.ForeignKey(Product, models.CASCADE)
    quantity = models.PositiveIntegerField()


class Supplier(models.Model):
    name = models.CharField(max_length=60)
    email = models.EmailField()
    website = models.URLField()
    country = models.CharField(max_length=2, choices=[("es", "Spain"), ("pt", "Portugal")])
    terms = models.CharField(max_length=4, choices=[("cash", "Cash"), ("net", "Thirty days")])
    contact = models.ForeignKey(Customer, models.CASCADE)
    since = models.DateField()
    discount = models.DecimalField(max_digits=4, decimal_places=1)
    preferred = models.BooleanField()
    notes = models.TextField()


class Movement(models.Model):
    reference = models.CharField(max_length=20)
    quantity = models.IntegerField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.reference
