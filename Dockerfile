FROM python:3.11-slim

COPY . /src
RUN pip install --no-cache-dir --constraint /src/requirements.lock /src \
    && useradd --system --create-home --home-dir /data nunchi

USER nunchi
WORKDIR /data
ENV NUNCHI_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=15s --start-period=60s \
    CMD ["python", "-c", "import http.client, sys; c = http.client.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health/'); sys.exit(c.getresponse().status != 200)"]
CMD ["nunchi", "serve", "--host", "0.0.0.0"]
