{# SQL Server keeps Protheus's numbers as floats, whose sums are not exact. #}
{% macro money(value) %}CAST({{ value }} AS DECIMAL(18,2)){% endmacro %}
{% macro quantity(value) %}CAST({{ value }} AS DECIMAL(20,6)){% endmacro %}

{% macro reserved() %}{{ options.reserved | join(" + ") }}{% endmacro %}

{% macro in_warehouses() %}
{% if options.warehouses %} AND B2_LOCAL IN ('{{ options.warehouses | join("', '") }}'){% endif %}
{% endmacro %}
{% macro of_warehouses() %}
{% if options.warehouses %} (armazéns {{ options.warehouses | join(", ") }}){% endif %}
{% endmacro %}

{% macro recent(day) %}
{% if options.look_back_days %} AND {{ day }} >= :today_minus_{{ options.look_back_days }}_ymd{% endif %}
{% endmacro %}
{% macro of_recent_days() %}
{% if options.look_back_days %} (dos últimos {{ options.look_back_days }} dias){% endif %}
{% endmacro %}

{% macro of_revenue() %}
{% if options.revenue == "D2_TOTAL" %}mercadorias{% else %}com impostos e frete{% endif %}
{% endmacro %}

{% macro restricted(seller, customer) %}
AND (:only_vendedor IS NULL OR {{ seller }} IN (:only_vendedor))
AND (:only_cliente IS NULL OR {{ customer }} IN (:only_cliente))
{%- endmacro %}

{% macro sales_lines() %}
FROM {{ SD2 }}
JOIN {{ SF4 }} ON {{ SF4.rows_for(SD2.branch) }}
  AND F4_CODIGO = D2_TES AND F4_DUPLIC = 'S'  -- The operation makes a bill
LEFT JOIN {{ SF2 }} ON {{ SF2.rows_for(SD2.branch) }}
  AND F2_DOC = D2_DOC AND F2_SERIE = D2_SERIE AND F2_CLIENTE = D2_CLIENTE AND F2_LOJA = D2_LOJA
{%- endmacro %}

{% macro sales_by_order() %}
{{ sales_lines() }}
WHERE {{ SD2.own_rows }} AND D2_TIPO = 'N'
  AND D2_EMISSAO >= :period_start_ymd AND D2_EMISSAO < :period_end_ymd
  {{ restricted("F2_VEND1", "D2_CLIENTE") | indent(2) }}
GROUP BY D2_PEDIDO
{%- endmacro %}

{% macro customer(branch, code, store) %}
LEFT JOIN {{ SA1 }} ON {{ SA1.rows_for(branch) }}
  AND A1_COD = {{ code }} AND A1_LOJA = {{ store }}
{%- endmacro %}

{% macro supplier(branch, code, store) %}
LEFT JOIN {{ SA2 }} ON {{ SA2.rows_for(branch) }}
  AND A2_COD = {{ code }} AND A2_LOJA = {{ store }}
{%- endmacro %}

{% macro seller(branch, code) %}
LEFT JOIN {{ SA3 }} ON {{ SA3.rows_for(branch) }} AND A3_COD = {{ code }}
{%- endmacro %}

{% macro product(branch, code) %}
LEFT JOIN {{ SB1 }} ON {{ SB1.rows_for(branch) }} AND B1_COD = {{ code }}
{%- endmacro %}

{% macro group(branch) %}
LEFT JOIN {{ SBM }} ON {{ SBM.rows_for(branch) }} AND BM_GRUPO = B1_GRUPO
{%- endmacro %}

{# A dimension's columns. Where each company has its own register, a code alone is no key. #}
{% macro keyed(name, register, branch, code, label) %}
{% if register.prefix_length %}
CASE WHEN {{ code }} > ' ' THEN {{ register.key(code, branch) }} END AS {{ name }}_key,
{% endif %}
CASE WHEN {{ code }} > ' ' THEN {{ code }} END AS {{ name }}_id, {{ label }} AS {{ name }}_name
{%- endmacro %}

{% macro dimension(name, register) %}
{% if register.prefix_length %}
key: {{ name }}_key
restrictedBy: {{ name }}_id
{% else %}
key: {{ name }}_id
{% endif %}
label: {{ name }}_name
{%- endmacro %}

{% macro customer_and_seller(word="comprador") %}
cliente:
  {{ dimension("customer", SA1) | indent(2) }}
  words: [{{ word }}]
vendedor:
  {{ dimension("seller", SA3) | indent(2) }}
  words: [vendedora, representante]
{%- endmacro %}

{# A group's code is a field of the product, so it is as widely shared as either table. #}
{% set groups = SB1 if SB1.prefix_length < SBM.prefix_length else SBM %}

{% macro product_columns(branch, code) %}
{{ keyed("product", SB1, branch, code, "B1_DESC") }},
{{ keyed("group", groups, branch, "B1_GRUPO", "BM_DESC") }}
{%- endmacro %}

{% macro product_and_group() %}
produto:
  {{ dimension("product", SB1) | indent(2) }}
  words: [item, mercadoria, material, sku]
grupo:
  {{ dimension("group", groups) | indent(2) }}
  words: [grupo de produto, categoria, família, linha]
{%- endmacro %}
