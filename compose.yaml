# docker compose up -d, and open http://localhost:8080/pca/
services:
  app:
    build: .
    deploy:
      replicas: 2
    environment:
      PCA_DASH_PREFIX: /pca/
    volumes:
      - data:/data
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

  proxy:
    image: nginx:stable-alpine
    ports:
      - "${PCA_DASH_PUBLISH:-127.0.0.1}:8080:8080"  # there is no sign-in; see docs/hosting.md before you open it
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on:
      app:
        condition: service_healthy
        restart: true  # nginx looks the replicas up when it starts
    restart: unless-stopped

volumes:
  data:
