public: true
scopes: [protheus_write]
instructions: >-
  Antes de escrever SQL, AdvPL ou TLPP para o Protheus, confira aqui as tabelas, os campos e os
  índices: buscar_tabela e buscar_texto encontram; campos, indices e relacionamentos detalham.
