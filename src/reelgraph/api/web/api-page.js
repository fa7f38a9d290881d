// With a validator, Swagger UI would send the document's address to another site.
SwaggerUIBundle({ url: "/openapi.json", dom_id: "#api", validatorUrl: null });
