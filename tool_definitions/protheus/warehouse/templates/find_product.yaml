description: >-
  Procura produtos por código, código de barras ou palavras do nome, em qualquer ordem, e dá o saldo
  de cada um na filial agora{{ sql.of_warehouses() }}, na unidade de medida do produto. Se só há nomes
  parecidos, `message` avisa.

sql: |
  SELECT :today_start AS data_date,
         COUNT(*) OVER () AS matches,
         B1_COD AS product_code,
         B1_DESC AS product_name,
         COALESCE(b.on_hand, 0) AS on_hand,
         COALESCE(b.reserved, 0) AS reserved,
         COALESCE(b.on_hand - b.reserved, 0) AS available,
         COALESCE(b.stock_value, 0) AS stock_value
  FROM (
    -- DISTINCT has `words` worked out once, and not again for each word that is searched for
    SELECT DISTINCT B1_COD, B1_DESC,
           CASE WHEN B1_COD IN (:query_padded) OR B1_CODBAR IN (:query_padded)
                  OR B1_CODGTIN IN (:query_padded) THEN 1 ELSE 0 END AS has_the_code,
  {% if engine == "sqlserver" %}
           CONCAT(RTRIM(B1_DESC), ' ', RTRIM(B1_COD)) AS words
  {% else %}
           LOWER(TRANSLATE(RTRIM(B1_DESC) || ' ' || RTRIM(B1_COD),
                           'ÁÀÂÃÉÊÍÓÔÕÚÜÇÑáàâãéêíóôõúüçñ²³ºª',
                           'AAAAEEIOOOUUCNaaaaeeiooouucn23oa')) AS words
  {% endif %}
    FROM {{ SB1 }}
    WHERE {{ SB1.rows_for(":branch_id") }}
  ) p
  LEFT JOIN (
    SELECT B2_COD,
           SUM({{ sql.quantity("B2_QATU") }}) AS on_hand,
           SUM({{ sql.quantity(sql.reserved()) }}) AS reserved,
           SUM({{ sql.money("B2_VATU1") }}) AS stock_value
    FROM {{ SB2 }}
    WHERE {{ SB2.rows_for(":branch_id") }}{{ sql.in_warehouses() }}
    GROUP BY B2_COD
  ) b ON B2_COD = B1_COD
  WHERE has_the_code = 1 OR guarita_matches(words, :query)
  ORDER BY has_the_code DESC,
           CASE WHEN guarita_starts(words, :query) THEN 0 ELSE 1 END,
           {{ "LEN" if engine == "sqlserver" else "LENGTH" }}(RTRIM(B1_DESC)),
           B1_COD

{% if not (SB1.prefix_length or SB2.prefix_length) %}
perBranch: false
{% endif %}
labels:
  onHand: Em estoque{{ sql.of_warehouses() }}
  stockValue: Valor do estoque (custo)
units: {matches: count, productCode: text, stockValue: BRL}
