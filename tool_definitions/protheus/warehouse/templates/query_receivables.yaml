name: query_receivables
title: Contas a receber
description: >-
  Títulos em reais que estão em aberto agora, pelo vencimento real, com as faixas de atraso. Os
  abatimentos são descontados. Créditos do cliente (NCC e RA) e provisórios (PR) ficam de fora. Não há
  saldos de dias passados.
scope: receivables

dataset:
  source: |
    SELECT {{ SE1.branch }} AS branch_id, E1_TIPO AS bill_type,
           RTRIM(CONCAT(CONCAT(RTRIM(E1_PREFIXO), '-'),
                        CONCAT(CONCAT(RTRIM(E1_NUM), ' '), E1_PARCELA))) AS bill,
           {{ sql.keyed("customer", SA1, SE1.branch, "E1_CLIENTE", "A1_NOME") | indent(11) }},
           {{ sql.keyed("seller", SA3, SE1.branch, "E1_VEND1", "A3_NOME") | indent(11) }},
           E1_VENCREA AS due_on,
           -- A blank date would sort before every other
           CASE WHEN E1_VENCREA = ' ' THEN 6
                WHEN E1_VENCREA >= :today_ymd THEN 1
                WHEN E1_VENCREA >= :today_minus_30_ymd THEN 2
                WHEN E1_VENCREA >= :today_minus_60_ymd THEN 3
                WHEN E1_VENCREA >= :today_minus_90_ymd THEN 4
                ELSE 5 END AS band,
           CASE WHEN E1_VENCREA = ' ' THEN 'Sem vencimento'
                WHEN E1_VENCREA >= :today_ymd THEN 'A vencer'
                WHEN E1_VENCREA >= :today_minus_30_ymd THEN '1 a 30 dias'
                WHEN E1_VENCREA >= :today_minus_60_ymd THEN '31 a 60 dias'
                WHEN E1_VENCREA >= :today_minus_90_ymd THEN '61 a 90 dias'
                ELSE 'Mais de 90 dias' END AS band_name,
           -- A type that ends in a hyphen is a deduction from the bill of the same number
           {{ sql.money("E1_SALDO") }} - (
             SELECT COALESCE(SUM({{ sql.money("AB.E1_SALDO") }}), 0)
             FROM {{ SE1.name }} AB
             WHERE AB.E1_FILIAL = SE1.E1_FILIAL AND AB.D_E_L_E_T_ = ' '
               AND AB.E1_PREFIXO = SE1.E1_PREFIXO AND AB.E1_NUM = SE1.E1_NUM
               AND AB.E1_PARCELA = SE1.E1_PARCELA AND AB.E1_CLIENTE = SE1.E1_CLIENTE
               AND RTRIM(AB.E1_TIPO) LIKE '%-'
           ) AS balance
    FROM {{ SE1 }}
    {{ sql.customer(SE1.branch, "E1_CLIENTE", "E1_LOJA") | indent(4) }}
    {{ sql.seller(SE1.branch, "E1_VEND1") }}
    WHERE {{ SE1.rows_for(SE1.branch) }} AND E1_SALDO > 0 AND E1_MOEDA <= 1
      -- NCC and RA are the customer's credit, and PR is a forecast
      AND E1_TIPO NOT IN ('NCC', 'RA', 'PR') AND RTRIM(E1_TIPO) NOT LIKE '%-'
  key: [branch_id, bill, bill_type]
  branch: branch_id

  measures:
    saldo:
      sum: balance
      unit: BRL
      title: Saldo a receber
      words: [valor a receber, total a receber, a receber, valor em aberto, recebíveis, deve, devem, devendo, dívida]
    contagem:
      count: "*"
      title: Número de títulos
      words: [quantidade de títulos, quantos títulos, quantos boletos, quantas duplicatas]
    saldo_vencido:
      sum: balance
      where: band BETWEEN 2 AND 5
      unit: BRL
      words: [valor vencido, inadimplência]
    taxa_de_inadimplencia:
      ratio: [saldo_vencido, saldo]
      unit: "%"
      title: Parte vencida do saldo a receber
      words: [percentual de inadimplência, índice de inadimplência]
    numero_de_clientes:
      countDistinct: customer_{{ "key" if SA1.prefix_length else "id" }}
      title: Clientes com títulos em aberto
      words: [quantos clientes, quantos devedores]

  dimensions:
    {{ sql.customer_and_seller("devedor") | indent(4) }}
    faixa:
      key: band
      label: band_name
      ordered: true
      title: Faixa de atraso
      words: [aging, idade, faixa de vencimento]
    titulo:
      key: bill
      title: Título
      perBranch: true
      show: [cliente, vencimento]
      words: [duplicata, boleto]

  columns:
    vencimento: {column: due_on, unit: date}

  segments:
    vencidos:
      where: due_on > ' ' AND due_on < :today_ymd
      words: [atrasados, em atraso, inadimplentes]
  {% for days in (30, 60, 90) %}
    vencidos_{{ days }}:
      where: due_on > ' ' AND due_on < :today_minus_{{ days }}_ymd
      title: Vencidos há mais de {{ days }} dias
  {% endfor %}
    a_vencer: {where: "due_on >= :today_ymd", words: [vincendos, não vencidos]}
    vencem_hoje: {where: "due_on = :today_ymd", title: Com vencimento hoje, words: [vencem hoje, receber hoje]}
  {% for days in (7, 30) %}
    vencem_em_{{ days }}:
      where: due_on >= :today_ymd AND due_on <= :today_plus_{{ days }}_ymd
      title: A vencer em até {{ days }} dias
      words: [a vencer em {{ days }} dias, vencem em {{ days }} dias, vencem em até {{ days }} dias,
              vencem nos próximos {{ days }} dias, a vencer nos próximos {{ days }} dias]
  {% endfor %}

chat:
  keywords: [contas a receber, títulos em aberto, cobrança]
  example: títulos vencidos por cliente
  summary: o que há a receber, e os atrasos
