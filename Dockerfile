FROM python:3.12-slim

# The tracking library's OpenCV links to these.
RUN apt-get update && apt-get install --yes --no-install-recommends libgl1 libglib2.0-0 \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir /source \
    && useradd --create-home reelgraph \
    && install --directory --owner reelgraph /library /downloads

USER reelgraph
ENV REELGRAPH_HOME=/library REELGRAPH_CACHE=/downloads/reelgraph HF_HOME=/downloads/huggingface
EXPOSE 8000
CMD ["reelgraph", "serve", "--host", "0.0.0.0", "--port", "8000"]
