/** What the client and a coordinator tell each other, and the form in which all plans travel. */
package dev.tenon.plan.job;
