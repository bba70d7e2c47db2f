"""A CRM's orders, profiles and mailer, as HTTP tools."""
