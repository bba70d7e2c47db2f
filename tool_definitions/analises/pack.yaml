source: wms

instructions: >-
  As ferramentas analyze_* fazem rankings, séries, comparações e listas em uma só chamada. Diga o
  que `reading` diz que foi calculado, e use os totais, as partes e as variações do resultado, sem
  fazer contas. Para a empresa toda, use branchId "*".
