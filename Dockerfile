FROM python:3.14-slim AS build
RUN python -m venv /opt/venv
COPY requirements.txt /src/
RUN /opt/venv/bin/pip install --no-cache-dir -q -r /src/requirements.txt
COPY pyproject.toml README.md LICENSE /src/
COPY pca_dash /src/pca_dash
COPY assets /src/assets
RUN /opt/venv/bin/pip install --no-cache-dir -q --no-deps /src && /opt/venv/bin/pip uninstall -q -y pip

FROM python:3.14-slim
COPY --from=build /opt/venv /opt/venv
COPY app.py gunicorn.conf.py /app/
RUN install -d -o 10001 -g 10001 -m 700 /data
ENV PCA_DASH_DATA_DIR=/data
WORKDIR /app
USER 10001:10001
VOLUME /data
EXPOSE 8050
HEALTHCHECK --start-period=20s CMD ["/opt/venv/bin/python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8050, timeout=10); c.request('GET', '/healthz'); assert c.getresponse().read() == b'OK'"]
CMD ["/opt/venv/bin/gunicorn", "--bind", "0.0.0.0:8050", "app:server"]
