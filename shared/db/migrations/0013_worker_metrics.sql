-- What a worker has counted. It has no port, so ingress serves this to Prometheus.
ALTER TABLE workers ADD report json NOT NULL DEFAULT '[]';
